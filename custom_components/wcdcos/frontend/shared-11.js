import{f as x,g as r,j as i,k as a,l as v}from"./shared-12.js";var D="M21.1,12.5L22.5,13.91L15.97,20.5L12.5,17L13.9,15.59L15.97,17.67L21.1,12.5M11,4A4,4 0 0,1 15,8A4,4 0 0,1 11,12A4,4 0 0,1 7,8A4,4 0 0,1 11,4M11,6A2,2 0 0,0 9,8A2,2 0 0,0 11,10A2,2 0 0,0 13,8A2,2 0 0,0 11,6M11,13C11.68,13 12.5,13.09 13.41,13.26L11.74,14.93L11,14.9C8.03,14.9 4.9,16.36 4.9,17V18.1H11.1L13,20H3V17C3,14.34 8.33,13 11,13Z";var E="M13,13H11V7H13M13,17H11V15H13M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2Z";var W="M20,11V13H8L13.5,18.5L12.08,19.92L4.16,12L12.08,4.08L13.5,5.5L8,11H20Z";var N="M15,13H16.5V15.82L18.94,17.23L18.19,18.53L15,16.69V13M19,8H5V19H9.67C9.24,18.09 9,17.07 9,16A7,7 0 0,1 16,9C17.07,9 18.09,9.24 19,9.67V8M5,21C3.89,21 3,20.1 3,19V5C3,3.89 3.89,3 5,3H6V1H8V3H16V1H18V3H19A2,2 0 0,1 21,5V11.1C22.24,12.36 23,14.09 23,16A7,7 0 0,1 16,23C14.09,23 12.36,22.24 11.1,21H5M16,11.15A4.85,4.85 0 0,0 11.15,16C11.15,18.68 13.32,20.85 16,20.85A4.85,4.85 0 0,0 20.85,16C20.85,13.32 18.68,11.15 16,11.15Z";var I="M12 2C17.5 2 22 6.5 22 12S17.5 22 12 22 2 17.5 2 12 6.5 2 12 2M12 4C10.1 4 8.4 4.6 7.1 5.7L18.3 16.9C19.3 15.5 20 13.8 20 12C20 7.6 16.4 4 12 4M16.9 18.3L5.7 7.1C4.6 8.4 4 10.1 4 12C4 16.4 7.6 20 12 20C13.9 20 15.6 19.4 16.9 18.3Z";var Q="M22,21H2V3H4V19H6V10H10V19H12V6H16V19H18V14H22V21Z";var G="M0.41,13.41L6,19L7.41,17.58L1.83,12M22.24,5.58L11.66,16.17L7.5,12L6.07,13.41L11.66,19L23.66,7M18,7L16.59,5.58L10.24,11.93L11.66,13.34L18,7Z";var U="M12 2C6.5 2 2 6.5 2 12S6.5 22 12 22 22 17.5 22 12 17.5 2 12 2M10 17L5 12L6.41 10.59L10 14.17L17.59 6.58L19 8L10 17Z";var z="M15.41,16.58L10.83,12L15.41,7.41L14,6L8,12L14,18L15.41,16.58Z";var K="M8.59,16.58L13.17,12L8.59,7.41L10,6L16,12L10,18L8.59,16.58Z";var q="M12,20A8,8 0 0,0 20,12A8,8 0 0,0 12,4A8,8 0 0,0 4,12A8,8 0 0,0 12,20M12,2A10,10 0 0,1 22,12A10,10 0 0,1 12,22C6.47,22 2,17.5 2,12A10,10 0 0,1 12,2M12.5,7V12.25L17,14.92L16.25,16.15L11,13V7H12.5Z";var $="M19,6.41L17.59,5L12,10.59L6.41,5L5,6.41L10.59,12L5,17.59L6.41,19L12,13.41L17.59,19L19,17.59L13.41,12L19,6.41Z";var _="M12,8A4,4 0 0,1 16,12A4,4 0 0,1 12,16A4,4 0 0,1 8,12A4,4 0 0,1 12,8M12,10A2,2 0 0,0 10,12A2,2 0 0,0 12,14A2,2 0 0,0 14,12A2,2 0 0,0 12,10M10,22C9.75,22 9.54,21.82 9.5,21.58L9.13,18.93C8.5,18.68 7.96,18.34 7.44,17.94L4.95,18.95C4.73,19.03 4.46,18.95 4.34,18.73L2.34,15.27C2.21,15.05 2.27,14.78 2.46,14.63L4.57,12.97L4.5,12L4.57,11L2.46,9.37C2.27,9.22 2.21,8.95 2.34,8.73L4.34,5.27C4.46,5.05 4.73,4.96 4.95,5.05L7.44,6.05C7.96,5.66 8.5,5.32 9.13,5.07L9.5,2.42C9.54,2.18 9.75,2 10,2H14C14.25,2 14.46,2.18 14.5,2.42L14.87,5.07C15.5,5.32 16.04,5.66 16.56,6.05L19.05,5.05C19.27,4.96 19.54,5.05 19.66,5.27L21.66,8.73C21.79,8.95 21.73,9.22 21.54,9.37L19.43,11L19.5,12L19.43,13L21.54,14.63C21.73,14.78 21.79,15.05 21.66,15.27L19.66,18.73C19.54,18.95 19.27,19.04 19.05,18.95L16.56,17.95C16.04,18.34 15.5,18.68 14.87,18.93L14.5,21.58C14.46,21.82 14.25,22 14,22H10M11.25,4L10.88,6.61C9.68,6.86 8.62,7.5 7.85,8.39L5.44,7.35L4.69,8.65L6.8,10.2C6.4,11.37 6.4,12.64 6.8,13.8L4.68,15.36L5.43,16.66L7.86,15.62C8.63,16.5 9.68,17.14 10.87,17.38L11.24,20H12.76L13.13,17.39C14.32,17.14 15.37,16.5 16.14,15.62L18.57,16.66L19.32,15.36L17.2,13.81C17.6,12.64 17.6,11.37 17.2,10.2L19.31,8.65L18.56,7.35L16.15,8.39C15.38,7.5 14.32,6.86 13.12,6.62L12.75,4H11.25Z";var j="M12 3C7.58 3 4 4.79 4 7V17C4 19.21 7.59 21 12 21S20 19.21 20 17V7C20 4.79 16.42 3 12 3M18 17C18 17.5 15.87 19 12 19S6 17.5 6 17V14.77C7.61 15.55 9.72 16 12 16S16.39 15.55 18 14.77V17M18 12.45C16.7 13.4 14.42 14 12 14C9.58 14 7.3 13.4 6 12.45V9.64C7.47 10.47 9.61 11 12 11C14.39 11 16.53 10.47 18 9.64V12.45M12 9C8.13 9 6 7.5 6 7S8.13 5 12 5C15.87 5 18 6.5 18 7S15.87 9 12 9Z";var X="M6,19A2,2 0 0,0 8,21H16A2,2 0 0,0 18,19V7H6V19M8,9H16V19H8V9M15.5,4L14.5,3H9.5L8.5,4H5V6H19V4H15.5Z";var Y="M5,20H19V18H5M19,9H15V3H9V9H5L12,16L19,9Z";var J="M22 6C22 4.9 21.1 4 20 4H4C2.9 4 2 4.9 2 6V18C2 19.1 2.9 20 4 20H20C21.1 20 22 19.1 22 18V6M20 6L12 11L4 6H20M20 18H4V8L12 13L20 8V18Z";var C1="M20,18H4V8H20M20,6H12L10,4H4C2.89,4 2,4.89 2,6V18A2,2 0 0,0 4,20H20A2,2 0 0,0 22,18V8C22,6.89 21.1,6 20,6Z";var H1="M3,5H9V11H3V5M5,7V9H7V7H5M11,7H21V9H11V7M11,15H21V17H11V15M5,20L1.5,16.5L2.91,15.09L5,17.17L9.59,12.59L11,14L5,20Z";var V1="M10.59,13.41C11,13.8 11,14.44 10.59,14.83C10.2,15.22 9.56,15.22 9.17,14.83C7.22,12.88 7.22,9.71 9.17,7.76V7.76L12.71,4.22C14.66,2.27 17.83,2.27 19.78,4.22C21.73,6.17 21.73,9.34 19.78,11.29L18.29,12.78C18.3,11.96 18.17,11.14 17.89,10.36L18.36,9.88C19.54,8.71 19.54,6.81 18.36,5.64C17.19,4.46 15.29,4.46 14.12,5.64L10.59,9.17C9.41,10.34 9.41,12.24 10.59,13.41M13.41,9.17C13.8,8.78 14.44,8.78 14.83,9.17C16.78,11.12 16.78,14.29 14.83,16.24V16.24L11.29,19.78C9.34,21.73 6.17,21.73 4.22,19.78C2.27,17.83 2.27,14.66 4.22,12.71L5.71,11.22C5.7,12.04 5.83,12.86 6.11,13.65L5.64,14.12C4.46,15.29 4.46,17.19 5.64,18.36C6.81,19.54 8.71,19.54 9.88,18.36L13.41,14.83C14.59,13.66 14.59,11.76 13.41,10.59C13,10.2 13,9.56 13.41,9.17Z";var L1="M9.5,3A6.5,6.5 0 0,1 16,9.5C16,11.11 15.41,12.59 14.44,13.73L14.71,14H15.5L20.5,19L19,20.5L14,15.5V14.71L13.73,14.44C12.59,15.41 11.11,16 9.5,16A6.5,6.5 0 0,1 3,9.5A6.5,6.5 0 0,1 9.5,3M9.5,5C7,5 5,7 5,9.5C5,12 7,14 9.5,14C12,14 14,12 14,9.5C14,7 12,5 9.5,5Z";var M1="M20 2H4C2.9 2 2 2.9 2 4V22L6 18H20C21.1 18 22 17.1 22 16V4C22 2.9 21.1 2 20 2M20 16H5.2L4 17.2V4H20V16Z";var r1="M2,10.96C1.5,10.68 1.35,10.07 1.63,9.59L3.13,7C3.24,6.8 3.41,6.66 3.6,6.58L11.43,2.18C11.59,2.06 11.79,2 12,2C12.21,2 12.41,2.06 12.57,2.18L20.47,6.62C20.66,6.72 20.82,6.88 20.91,7.08L22.36,9.6C22.64,10.08 22.47,10.69 22,10.96L21,11.54V16.5C21,16.88 20.79,17.21 20.47,17.38L12.57,21.82C12.41,21.94 12.21,22 12,22C11.79,22 11.59,21.94 11.43,21.82L3.53,17.38C3.21,17.21 3,16.88 3,16.5V10.96C2.7,11.13 2.32,11.14 2,10.96M12,4.15V4.15L12,10.85V10.85L17.96,7.5L12,4.15M5,15.91L11,19.29V12.58L5,9.21V15.91M19,15.91V12.69L14,15.59C13.67,15.77 13.3,15.76 13,15.6V19.29L19,15.91M13.85,13.36L20.13,9.73L19.55,8.72L13.27,12.35L13.85,13.36Z";var e1="M15,16H13V8H15M11,16H9V8H11M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2Z";var A1="M8,5.14V19.14L19,12.14L8,5.14Z";var t1="M10,16.5V7.5L16,12M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2Z",i1="M12,20C7.59,20 4,16.41 4,12C4,7.59 7.59,4 12,4C16.41,4 20,7.59 20,12C20,16.41 16.41,20 12,20M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2M10,16.5L16,12L10,7.5V16.5Z";var o1="M19,13H13V19H11V13H5V11H11V5H13V11H19V13Z";var a1="M19.5 3.5L18 2L16.5 3.5L15 2L13.5 3.5L12 2L10.5 3.5L9 2L7.5 3.5L6 2L4.5 3.5L3 2V22L4.5 20.5L6 22L7.5 20.5L9 22L10.5 20.5L12 22L13.5 20.5L15 22L16.5 20.5L18 22L19.5 20.5L21 22V2L19.5 3.5M19 19H5V5H19V19M6 15H18V17H6M6 11H18V13H6M6 7H18V9H6V7Z";var d1="M17.65,6.35C16.2,4.9 14.21,4 12,4A8,8 0 0,0 4,12A8,8 0 0,0 12,20C15.73,20 18.84,17.45 19.73,14H17.65C16.83,16.33 14.61,18 12,18A6,6 0 0,1 6,12A6,6 0 0,1 12,6C13.66,6 15.14,6.69 16.22,7.78L13,11H20V4L17.65,6.35Z";var p1="M12,5V1L7,6L12,11V7A6,6 0 0,1 18,13A6,6 0 0,1 12,19A6,6 0 0,1 6,13H4A8,8 0 0,0 12,21A8,8 0 0,0 20,13A8,8 0 0,0 12,5Z";var m1="M2,21L23,12L2,3V10L17,12L2,14V21Z";var x1="M12,9A3,3 0 0,1 15,12A3,3 0 0,1 12,15A3,3 0 0,1 9,12A3,3 0 0,1 12,9M17.86,19.31C16.23,21.22 14.28,22.45 12,23C9.44,22.39 7.3,20.93 5.58,18.63C3.86,16.34 3,13.8 3,11V5L12,1L21,5V11C21,13.39 20.36,15.61 19.08,17.67L16.17,14.76C16.69,13.97 17,13 17,12A5,5 0 0,0 12,7A5,5 0 0,0 7,12A5,5 0 0,0 12,17C13,17 13.97,16.69 14.76,16.17L17.86,19.31Z";var v1="M21 16V13C21 11.89 20.11 11 19 11H13V8H15V2H9V8H11V11H5C3.89 11 3 11.89 3 13V16H1V22H7V16H5V13H11V16H9V22H15V16H13V13H19V16H17V22H23V16H21M11 4H13V6H11V4M5 20H3V18H5V20M13 20H11V18H13V20M21 20H19V18H21V20Z";var l1="M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2M12,4C16.41,4 20,7.59 20,12C20,16.41 16.41,20 12,20C7.59,20 4,16.41 4,12C4,7.59 7.59,4 12,4M9,9V15H15V9";var Z1="M12,18A6,6 0 0,1 6,12C6,11 6.25,10.03 6.7,9.2L5.24,7.74C4.46,8.97 4,10.43 4,12A8,8 0 0,0 12,20V23L16,19L12,15M12,4V1L8,5L12,9V6A6,6 0 0,1 18,12C18,13 17.75,13.97 17.3,14.8L18.76,16.26C19.54,15.03 20,13.57 20,12A8,8 0 0,0 12,4Z";var n1="M2 12H4V17H20V12H22V17C22 18.11 21.11 19 20 19H4C2.9 19 2 18.11 2 17V12M12 2L6.46 7.46L7.88 8.88L11 5.75V15H13V5.75L16.13 8.88L17.55 7.45L12 2Z",S1="M18 5H6V7H18M6 9H18V11H6M2 12H4V17H20V12H22V17A2 2 0 0 1 20 19H4A2 2 0 0 1 2 17M18 13H6V15H18Z";var u1="M9,16V10H5L12,3L19,10H15V16H9M5,20V18H19V20H5Z";function l(C,H,V={}){return C.connection.sendMessagePromise({type:H,...V})}function b(C,H,V){return l(C,"wcdcos/call",{syscall:H,arguments:V})}async function s1(C,H,V="*"){return C.user.is_admin?!0:!!(await b(C,"access.allowed",{targets:{[H]:[V]}}))[H]?.length}async function O1(C,H,V,L=!1){return(await l(C,"call_service",{domain:"wcdcos",service:H,service_data:V,return_response:L})).response}function Z(C){let{code:H}=Object(C);return typeof H!="string"||H==="unavailable"||H==="unknown_command"}function n(C){let{code:H,message:V}=Object(C);return H==="unknown_command"?"Waiting for wcdcOS to start.":V??"The connection to Home Assistant was lost."}var g1="/config/integrations/integration/wcdcos";function S(C,H,V){C.dispatchEvent(new CustomEvent(H,{detail:V,bubbles:!0,composed:!0}))}function f1(C,H){S(C,"hass-notification",{message:H})}function u(...C){return["/wcdcos",...C.map(encodeURIComponent)].join("/")}function k1(C,H=!1){H?history.replaceState(history.state,"",C):history.pushState(null,"",C),S(window,"location-changed",{replace:H})}var p=class{constructor(H){this.connection=H;H.addEventListener("disconnected",()=>{this.#H=void 0}),H.addEventListener("ready",()=>this.#V(!0))}#C=new Map;#H;add(H,V){return this.#C.set(H,V),this.#V(!1),()=>{this.#C.delete(H),setTimeout(()=>this.#M())}}#V(H){this.#H||!this.#C.size||!this.connection.connected||(this.#H=this.connection.subscribeMessage(({topics:V})=>this.#L(V),{type:"wcdcos/subscribe"},{resubscribe:!1}).then(V=>(H&&this.#L(["all"]),V),()=>{this.#H=void 0,setTimeout(()=>this.#V(!0),1e3)}))}#M(){this.#C.size||(this.#H?.then(H=>H?.()).catch(()=>{}),this.#H=void 0)}#L(H){let V=new Set(H.flatMap(L=>[L,L.split("/")[0]]));for(let[L,M]of this.#C)(V.has("all")||M.some(e=>V.has(e)))&&L()}},c=new WeakMap;function s(C,H,V){let L=c.get(C)??new p(C);return c.set(C,L),L.add(V,H)}var F=5e3,O=class{constructor(H,V,L,M=()=>null){this.host=H;this.topics=V;this.load=L;this.key=M;H.addController(this)}#C;#H=!1;#V=!1;#M=0;#L;#r;hostConnected(){this.host.requestUpdate()}hostUpdate(){if(!this.host.hass||!this.host.isConnected)return;this.#r??=s(this.host.hass.connection,this.topics,()=>this.#e());let H=JSON.stringify(this.key()??null);H!==this.#C&&(this.#C=H,this.refresh())}hostDisconnected(){this.#r?.(),clearTimeout(this.#L),this.#r=this.#C=void 0,this.#V=!1}async refresh(){if(clearTimeout(this.#L),this.#V=this.#H,this.#H)return;this.#H=!0;let[H,V]=[this.#C,performance.now()],[L]=await Promise.allSettled([this.load()]);this.#H=!1;let M=performance.now();if(this.#M=M+Math.min(2*(M-V),F),this.#C!==void 0){if(H!==this.#C)return this.refresh();this.#A(L),this.#V&&this.#e()}}#e(){this.#V=!0,clearTimeout(this.#L),this.#H||(this.#L=setTimeout(()=>this.refresh(),this.#M-performance.now()))}#A(H){H.status==="fulfilled"?[this.value,this.error]=[H.value,void 0]:(this.error=n(H.reason),Z(H.reason)||(this.value=void 0)),this.host.requestUpdate()}};var t={ATTRIBUTE:1,CHILD:2,PROPERTY:3,BOOLEAN_ATTRIBUTE:4,EVENT:5,ELEMENT:6},h=C=>(...H)=>({_$litDirective$:C,values:H}),d=class{constructor(H){}get _$AU(){return this._$AM._$AU}_$AT(H,V,L){this._$Ct=H,this._$AM=V,this._$Ci=L}_$AS(H,V){return this.update(H,V)}update(H,V){return this.render(...V)}};var{I:y}=v,g=C=>C;var k=C=>C.strings===void 0,f=()=>document.createComment(""),R1=(C,H,V)=>{let L=C._$AA.parentNode,M=H===void 0?C._$AB:H._$AA;if(V===void 0){let e=L.insertBefore(f(),M),o=L.insertBefore(f(),M);V=new y(e,o,C,C.options)}else{let e=V._$AB.nextSibling,o=V._$AM,m=o!==C;if(m){let A;V._$AQ?.(C),V._$AM=C,V._$AP!==void 0&&(A=C._$AU)!==o._$AU&&V._$AP(A)}if(e!==M||m){let A=V._$AA;for(;A!==e;){let w=g(A).nextSibling;g(L).insertBefore(A,M),A=w}}}return V},D1=(C,H,V=C)=>(C._$AI(H,V),C),R={},B=(C,H=R)=>C._$AH=H,E1=C=>C._$AH,W1=C=>{C._$AR(),C._$AA.remove()};var P=h(class extends d{constructor(C){if(super(C),C.type!==t.PROPERTY&&C.type!==t.ATTRIBUTE&&C.type!==t.BOOLEAN_ATTRIBUTE)throw Error("The `live` directive is not allowed on child or event bindings");if(!k(C))throw Error("`live` bindings can only contain a single expression")}render(C){return C}update(C,[H]){if(H===i||H===a)return H;let V=C.element,L=C.name;if(C.type===t.PROPERTY){if(H===V[L])return i}else if(C.type===t.BOOLEAN_ATTRIBUTE){if(!!H===V.hasAttribute(L))return i}else if(C.type===t.ATTRIBUTE&&V.getAttribute(L)===H+"")return i;return B(C),H}});function T(C){return r`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${C}></path></svg>`}function X1(C,H,V){return r`<button class="round" type="button" title=${H} aria-label=${H} @click=${V}>
    ${T(C)}
  </button>`}function Y1(C,H,V){return r`<div class="empty">${T(C)}<h3>${H}</h3><p>${V}</p></div>`}function J1(C){let H=typeof C=="string"?C:JSON.stringify(C,null,2);return r`<pre tabindex="0">${H}</pre>`}function C2(C,H){return r`<section class="stack tight"><h4>${C}</h4>${H}</section>`}function H2(C){let H=Object.entries(C).filter(([,V])=>V);return r`<dl>${H.map(([V,L])=>r`<dt>${V}</dt><dd>${L}</dd>`)}</dl>`}function V2(C,H){return r`<input class="search" type="search" placeholder=${C} aria-label=${C} @input=${L=>H(L.target.value.trim())} />`}function L2(C,H,V,L){return r`<select aria-label=${C}
    @change=${M=>L(M.target.value)}>
    ${H.map(([M,e])=>r`<option value=${M} .selected=${P(M===V)}>${e}</option>`)}
  </select>`}function M2(C,H,V){return r`<button class="chip" aria-pressed=${H} @click=${V}>${C}</button>`}function r2(C,H,V){return r`<nav class="subpages">
    ${Object.entries(H).map(([L,M])=>r`<a href=${u(C,L)} aria-current=${L===V?"page":"false"}>${M}</a>`)}
  </nav>`}function e2(C){return C?r`<div class="alert failed" role="alert">${C}</div>`:a}var i2=x`
  :host {
    display: block;
    color: var(--primary-text-color);
    --line: 1px solid var(--divider-color);
    --radius: var(--ha-card-border-radius, 12px);
  }
  * { box-sizing: border-box; }
  :focus-visible { outline: 2px solid var(--primary-color); outline-offset: 1px; }
  a { color: var(--primary-color); text-decoration: none; }
  h2, h3 { margin: 0; overflow-wrap: anywhere; }
  h2 { font-size: 20px; font-weight: 400; }
  h3 { font-size: 16px; font-weight: 500; }
  h4 { margin: 0; font-size: 12px; font-weight: 500; color: var(--secondary-text-color); }
  ul { margin: 0; padding-inline-start: 20px; overflow-wrap: anywhere; }
  dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 2px 16px; margin: 0; }
  dt { color: var(--secondary-text-color); }
  dd { margin: 0; overflow-wrap: anywhere; }
  p { margin: 0; overflow-wrap: anywhere; }
  pre, code { font: 12px/1.5 var(--ha-font-family-code, monospace); overflow-wrap: anywhere; }
  pre {
    margin: 0; padding: 8px 12px; max-height: 360px; overflow: auto; white-space: pre-wrap;
    border-radius: 8px; background: var(--primary-background-color);
  }
  .icon { width: 20px; height: 20px; flex: none; fill: currentColor; vertical-align: middle; }
  .muted { color: var(--secondary-text-color); }
  .small { font-size: 12px; }
  .grow { flex: 1; min-width: 0; }
  .clip { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .row { display: flex; align-items: center; gap: 8px; }
  .wrap { flex-wrap: wrap; }
  .stack { display: flex; flex-direction: column; gap: 12px; min-width: 0; }
  .tight { gap: 4px; }
  .card {
    min-width: 0; border-radius: var(--radius);
    background: var(--ha-card-background, var(--card-background-color));
    border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
    box-shadow: var(--ha-card-box-shadow, none);
  }
  .padded { padding: 16px; }

  /* The name of a job's state, as a class, sets --tone. */
  .blocked, .queued, .cancelled { --tone: var(--secondary-text-color); }
  .scheduled { --tone: var(--purple-color, #926bc7); }
  .running { --tone: var(--info-color); }
  .waiting { --tone: var(--warning-color); }
  .succeeded { --tone: var(--success-color); }
  .failed { --tone: var(--error-color); }
  .badge, .alert {
    background: color-mix(in srgb, var(--tone, var(--secondary-text-color)) 14%, transparent);
  }
  .badge {
    display: inline-flex; align-items: center; gap: 4px; padding: 2px 10px; border-radius: 12px;
    font-size: 12px; font-weight: 500; white-space: nowrap;
    color: color-mix(in srgb, var(--tone, currentColor) 65%, var(--primary-text-color));
  }
  .badge .icon { width: 14px; height: 14px; }
  .alert { padding: 10px 14px; border-radius: 8px; overflow-wrap: anywhere; }

  button, .button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px; flex: none;
    min-height: 36px; padding: 0 16px; border: 0; border-radius: 18px; cursor: pointer;
    font: inherit; font-weight: 500; color: var(--primary-color);
    background: color-mix(in srgb, currentColor 12%, transparent);
  }
  button:hover, .button:hover { background: color-mix(in srgb, currentColor 20%, transparent); }
  button:disabled { opacity: 0.45; cursor: default; }
  button.primary, .button.primary { background: var(--primary-color); color: var(--text-primary-color); }
  button.danger { color: var(--error-color); }
  .round { width: 36px; padding: 0; color: var(--secondary-text-color); }
  .round:not(:hover) { background: none; }
  input, select, textarea {
    min-width: 0; min-height: 36px; padding: 6px 12px; border-radius: 8px; font: inherit;
    color: var(--primary-text-color); background: var(--card-background-color);
    border: 1px solid var(--outline-color, var(--divider-color));
  }
  input[type="checkbox"] {
    width: 18px; height: 18px; min-height: 0; margin: 0; flex: none; accent-color: var(--primary-color);
  }
  dialog {
    width: min(560px, 100vw - 32px); padding: 24px; border: 0; border-radius: 24px;
    color: inherit; background: var(--card-background-color);
  }
  dialog label { display: flex; flex-direction: column; gap: 4px; }
  dialog textarea { font: 12px/1.5 var(--ha-font-family-code, monospace); resize: vertical; }
  dialog::backdrop { background: rgb(0 0 0 / 0.5); }
  .empty {
    display: grid; justify-items: center; gap: 8px; max-width: 480px; margin: auto;
    padding: 48px 16px; text-align: center;
  }
  .empty > .icon { width: 48px; height: 48px; color: var(--disabled-text-color); }
  .empty p { color: var(--secondary-text-color); }
`;export{D as a,E as b,W as c,N as d,I as e,Q as f,G as g,U as h,z as i,K as j,q as k,$ as l,_ as m,j as n,X as o,Y as p,J as q,C1 as r,H1 as s,V1 as t,L1 as u,M1 as v,r1 as w,e1 as x,A1 as y,t1 as z,i1 as A,o1 as B,a1 as C,d1 as D,p1 as E,m1 as F,x1 as G,v1 as H,l1 as I,Z1 as J,n1 as K,S1 as L,u1 as M,l as N,b as O,s1 as P,O1 as Q,n as R,g1 as S,S as T,f1 as U,u as V,k1 as W,O as X,t as Y,h as Z,d as _,R1 as $,D1 as aa,B as ba,E1 as ca,W1 as da,P as ea,T as fa,X1 as ga,Y1 as ha,J1 as ia,C2 as ja,H2 as ka,V2 as la,L2 as ma,M2 as na,r2 as oa,e2 as pa,i2 as qa};
/*! Bundled license information:

lit-html/directive.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directive-helpers.js:
lit-html/directives/live.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
